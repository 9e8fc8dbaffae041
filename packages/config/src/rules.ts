import type { Section } from './section.ts';

/** The entries under `rules:`, by tag. */
export function taggedRules(file: Section): Map<string, Section> {
  const rules = new Map<string, Section>();
  for (const rule of file.at('rules').items()) {
    const tag = rule.tree?.tag;
    if (!tag) throw rule.mistake([], 'a rule starts with its tag, as in "- !NAME"');
    if (rules.has(tag)) throw rule.mistake([], `a second !${tag} rule; merge the two`);
    rules.set(tag, rule);
  }
  return rules;
}

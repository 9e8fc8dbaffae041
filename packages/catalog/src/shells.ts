import type { CatalogStage } from '@shardloom/spi';
import { takeInventory } from './inventory.ts';

export const missingShells: CatalogStage['missingShells'] = (sources, layout, { schema }) => {
  const inventory = takeInventory(sources, layout);
  const { home, homeCatalog } = inventory;
  return [...inventory.placements].flatMap(([name, placement]) => {
    if (placement.kind !== 'partitioned' || inventory.find(home, name)) return [];
    const existing = placement.nodes.filter((node) => inventory.find(node.dataSource, node.table));
    const node = existing.find(({ dataSource }) => dataSource === home) ?? existing[0];
    const model = node && inventory.find(node.dataSource, node.table);
    if (!model) return [];
    return [schema.createShell(homeCatalog.defaultSchema, name, model, node.dataSource === home)];
  });
};

packages:
  - packages/*
  - plugins/*
engineStrict: true
# esbuild's binary arrives as an optional dependency, so its install script has nothing to do.
ignoredBuiltDependencies:
  - esbuild

packages:
  - packages/*
  - apps/*

# The newest majors of several of these need Node 22.
catalog:
  "@types/picomatch": ^4.0.3
  picomatch: ^4.0.3
  yaml: ^2.8.1
  zod: ^4.6.0

ignoredBuiltDependencies:
  - esbuild
  - protobufjs

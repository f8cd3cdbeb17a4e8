- id: kggen-check
  name: kggen check
  description: Check a kggen manifest and its Cypher.
  entry: kggen check
  args: [schema.yaml]
  language: python
  # A statement may stand in a file of its own, so the manifest is named in `args`.
  pass_filenames: false
  files: \.(ya?ml|cypher)$

- id: kggen-build
  name: kggen build --check
  description: Fail if the committed package is not what the manifest compiles to.
  entry: kggen build --check
  args: [schema.yaml, -o, mytools]
  language: python
  pass_filenames: false
  always_run: true

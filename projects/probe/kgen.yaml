# A device function with no kernel, as a loadable ELF: built directly, and taken out of a bundle.
archs: [gfx908, gfx90a]

targets:
  probe: {kind: code_object, rdc: true, sources: [probe.hip]}
  probe_bundle: {kind: bundle, rdc: true, sources: [probe.hip]}
  probe_unbundled: {kind: code_object, deps: [probe_bundle]}

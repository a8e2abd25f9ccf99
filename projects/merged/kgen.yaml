# A bitcode library merged with a kernel and optimised as one module, for a full target ID.
archs: ["gfx90a:sramecc+:xnack-", gfx1030]

targets:
  mailbox:
    kind: bitcode
    sources: [mailbox/mailbox.hip]
    public: {include_dirs: [mailbox]}

  mailbox_test:
    kind: code_object
    pipeline: merged
    sources: [mailbox_test.hip]
    deps: [mailbox]
    install: {dir: share/mailbox, component: tests}
    optional: true

# All that scripts/boot and kunit.py ask for. Each device costs build time.
CONFIG_I440FX=y
CONFIG_VIRTIO_PCI=y
CONFIG_VIRTIO_SERIAL=y

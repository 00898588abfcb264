/* Preloaded in place of libusb: one ST-Link is plugged in, and the user may not open it. */
#include <stdint.h>
#include <string.h>
#include <sys/types.h>

enum { LIBUSB_ERROR_ACCESS = -3, DESCRIPTOR_BYTES = 18, VENDOR_OFFSET = 8 };

static void *devices[] = {devices, NULL};

int libusb_init(void) {
    return 0;
}

void libusb_exit(void) {
}

ssize_t libusb_get_device_list(void *context, void ***list) {
    (void)context;
    *list = devices;
    return PLUGGED_IN;
}

void libusb_free_device_list(void) {
}

int libusb_get_device_descriptor(void *device, uint8_t *descriptor) {
    (void)device;
    const uint16_t vendor_and_product[] = {0x0483, 0x374B};
    memset(descriptor, 0, DESCRIPTOR_BYTES);
    memcpy(descriptor + VENDOR_OFFSET, vendor_and_product, sizeof vendor_and_product);
    return 0;
}

int libusb_open(void) {
    return LIBUSB_ERROR_ACCESS;
}

/* stb_image's workload: encodes a drawn picture in five formats, and decodes each, whole and cut short. */
#include <stdint.h>
#include <stdio.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { WIDTH = 640, HEIGHT = 480, CHANNELS = 3 };

static unsigned char picture[WIDTH * HEIGHT * CHANNELS], file[4 << 20];
static float radiance[WIDTH * HEIGHT * CHANNELS];
static int file_size;

static void append(void *unused, void *bytes, int count) {
    (void)unused;
    memcpy(file + file_size, bytes, count);
    file_size += count;
}

static void decode(const char *format) {
    int width, height, channels;
    for (int wanted = 1; wanted <= 4; wanted++) {
        unsigned char *pixels = stbi_load_from_memory(file, file_size, &width, &height, &channels, wanted);
        if (!pixels)
            exit(EXIT_FAILURE);
        uint32_t hash = 2166136261u;
        for (int i = 0; i < width * height * wanted; i++)
            hash = (hash ^ pixels[i]) * 16777619u;
        printf("%s: %d bytes, %dx%dx%d, %08x\n", format, file_size, width, height, wanted, hash);
        stbi_image_free(pixels);
    }
    printf("%s cut short: %d\n", format, stbi_info_from_memory(file, 5, &width, &height, &channels));
    file_size = 0;
}

int main(void) {
    uint32_t seed = 7;
    for (int i = 0; i < WIDTH * HEIGHT * CHANNELS; i++) {
        int x = i / CHANNELS % WIDTH, y = i / CHANNELS / WIDTH;
        seed = seed * 1103515245u + 12345u;
        picture[i] = (x * x + y * y) / (200 + 90 * (i % CHANNELS)) + ((x / 40 ^ y / 40) & 1 ? seed >> 29 : 0);
        radiance[i] = picture[i] / 128.0f;
    }
    stbi_write_png_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, picture, 0);
    decode("png");
    stbi_write_jpg_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, picture, 85);
    decode("jpeg");
    stbi_write_bmp_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, picture);
    decode("bmp");
    stbi_write_tga_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, picture);
    decode("tga");
    stbi_write_hdr_to_func(append, NULL, WIDTH, HEIGHT, CHANNELS, radiance);
    decode("hdr");
    return 0;
}

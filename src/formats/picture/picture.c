#include "formats/picture/internal.h"

void picture_free(Picture *picture) {
    image_free(&picture->image);
    bytes_free(&picture->metadata.chunks);
    bytes_free(&picture->metadata.swatches);
    bytes_free(&picture->metadata.text);
    picture->metadata = (Metadata){0};
}

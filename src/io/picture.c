#include "io/picture.h"

void metadata_free(Metadata *metadata) {
    bytes_free(&metadata->chunks);
    bytes_free(&metadata->swatches);
    bytes_free(&metadata->text);
    *metadata = (Metadata){0};
}

void picture_free(Picture *picture) {
    image_free(&picture->image);
    metadata_free(&picture->metadata);
}

// Tells which of a folder's files are pictures.
#include "formats/internal.h"

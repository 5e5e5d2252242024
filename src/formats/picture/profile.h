// The colour space that a picture's file states, as an ICC profile.
#pragma once

#include "formats/picture/picture.h"

#include <lcms2.h>

enum { PROFILE_HEADER_BYTES = 128, PROFILE_SPACE = 16 }; // where the header names the colour model

#define PROFILE_IS_UNUSABLE                                                                        \
    "its colour profile is damaged or does not fit its pixels, and is ignored, so the colours "    \
    "may be off"

// Fills a zeroed `profile`, or leaves it empty for sRGB. If the space cannot be known it does the
// same, and sets `warning`.
bool profile_of(const Metadata *metadata, Bytes *profile, const char **warning, Error *error);

// Makes the metadata state no space, which means sRGB.
void profile_forget(Metadata *metadata);

// sRGB's curve, scaled so that a sample of zero gives the light `black`, of 1. NULL on failure.
cmsToneCurve *profile_srgb_curve(double black);

// Adobe RGB (1998), in the same bytes on every system.
bool profile_append_adobe_rgb(Bytes *profile, Error *error);

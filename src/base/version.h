/* version.h: the release. */
#pragma once

#define BALEEN_VERSION "0.1.0"

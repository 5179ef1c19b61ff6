/* version.h: the release. */
#pragma once

#define BALEEN_VERSION "0.2.0"

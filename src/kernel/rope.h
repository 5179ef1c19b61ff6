/* rope.h: rotary position embedding (Su et al., 2021), in which a head's columns j and j + half of its width pair up.
 */
#pragma once
#include "kernel/mat.h"

/* Row i of `turns` [rows, a head's width] gets the cosines, then the sines, of positions[i] / base^(2 j / width). */
void rope_turns(Mat turns, const int *positions, float base);
/* y += x with each pair of each head turned through its angle: forwards if `direction` is 1, and back if it is -1. */
void mat_add_rotated(Mat y, Mat x, Mat turns, float direction);

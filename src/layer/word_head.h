/* word_head.h: the output end of the networks that learn from scratch: dropout, then a softmax or a pointer. */
#pragma once
#include "layer/network.h"

/* Declares it for features of this width. With a pointer, an architecture that reads a source gives Features.pointer;
 * for any other, the head points into the text so far.
 */
void word_head_build(Network *n, int width);

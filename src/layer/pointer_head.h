/* pointer_head.h: the Head of a pointer-generator, which can copy a word that it attends to.
 *
 *   p(w) = s softmax(x W' + b)[w] + the pointer's weight on the places that hold w
 *
 * The weights, and the softmax's share s among them, are the softmax of Features.pointer (Merity et al., 2017).
 */
#pragma once
#include "layer/softmax_head.h"

void pointer_head_wrap(SoftmaxHead *h); /* puts a pointer over the head */

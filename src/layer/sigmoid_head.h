/* sigmoid_head.h: the Head for a choice between two labels. Its one feature is the logit of LABEL_CHOSEN. */
#pragma once
#include "layer/head.h"

enum { LABEL_LEFT = ID_FIRST_WORD, LABEL_CHOSEN };

Head sigmoid_head(void);

/* labels.h: a tagger's labels, such as B-PER, as marks of where entities begin and end. */
#pragma once
#include "base/span.h"

typedef struct {
	bool outside;      /* O */
	bool prefixed;     /* it starts with a scheme's letter; a bare PER is taken for I-PER */
	bool begins, ends; /* an entity, whatever its neighbours are */
	Span type;
} EntityLabel;

/* Reads IOB1, IOB2, IOE, IOBES, BILOU and BMES, in either case. */
EntityLabel entity_label(Span label);

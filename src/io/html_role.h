/* html_role.h: what an element of a page is for, going by its tag, its ARIA role and the words of its class and id. */
#pragma once
#include "io/html_tree.h"

typedef enum {
	ROLE_NONE,
	ROLE_HIDDEN,      /* holds no prose: a script, a control, a picture, a code block, or what is not displayed */
	ROLE_CHROME,      /* is declared to be no part of the text: navigation, a footer, an aside */
	ROLE_BOILERPLATE, /* is probably none, though some sites wrap the whole page in one, as in a form */
	ROLE_TABLE,       /* has no header, and so may hold data or only lay the page out */
	ROLE_LINK,
	ROLE_CODE,
	ROLE_HEADING,
	ROLE_ITEM, /* of a list */
	ROLE_MAIN, /* this and the next two mark the article, each more surely than the one before */
	ROLE_ARTICLE,
	ROLE_ARTICLE_BODY,
} HtmlRole;

HtmlRole html_role(const GumboNode *element);
bool html_is_block(const GumboNode *element); /* its start and its end break the line */

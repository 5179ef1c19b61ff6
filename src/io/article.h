/* article.h: boilerplate removal, which leaves the blocks of a page that are its article. */
#pragma once
#include "io/page.h"

/* Drops the page's other blocks. `bare`: there is nothing around the article, as in Markdown, so that only tables,
 * lists of links and the like are dropped.
 */
void article_extract(Page *p, bool bare);

/* A block weighs as prose by its text outside links, if it is long or ends as a sentence does. Elements that look like
 * boilerplate part the page into zones, and pass no prose up to their parents. The article lies in the zone with the
 * most prose, in the element that is marked as one if there is such, and from there as far down as sheds more clutter
 * than prose.
 */
#include "io/article.h"

#include "base/scan.h"
#include "base/unicode.h"

enum {
	PARAGRAPH_WIDTH = 80,     /* columns of text that are prose even without a stop */
	LAYOUT_CELL_WIDTH = 400,  /* a cell with this much prose is no datum, */
	HEADED_CELL_WIDTH = 4000, /* nor is one with this much, even under a header */
	TEASER_WIDTH = 400        /* an item with less, and a heading that is a link, stands for another page */
};

#define BOILERPLATE_DISCOUNT 0.25 /* of the prose in a zone, for each boilerplate element around it */
#define ZONE_HANDICAP 100.0       /* columns, so that a notice does not outweigh a short article */
#define MARKED_SHARE 0.25         /* of the best zone's prose: a marked element with less is a teaser */
#define MOST_SHED 0.3             /* the share of its prose that the article may lose along with clutter */

typedef struct {
	size_t prose;      /* columns, without those in the zones inside it */
	size_t clutter;    /* columns of links, chrome and those zones */
	size_t all_prose;  /* with them */
	size_t paragraphs; /* columns of prose in the <p> elements that are its children */
	size_t cells, widest_cell;
	size_t articles; /* how many of its children are marked as one, and have prose */
	bool has_header, has_heading, has_linked_heading, has_main;
	bool in_article;
	bool apart;      /* it starts a zone */
	double credence; /* what its prose counts for: 0 in chrome and in tables of data */
} Weight;

static bool ends_with_stop(Span text)
{
	size_t at = text.size;

	while (at && (unicode_is_quote(unicode_before(text, at)) || scan_among(unicode_before(text, at), ")] ")))
		unicode_previous(text, &at);
	return unicode_is_stop(unicode_before(text, at));
}

static bool has_letter(Span text)
{
	for (size_t at = 0; at < text.size;)
		if (unicode_is(unicode_next(text, &at), UNICODE_LETTER))
			return true;
	return false;
}

/* A sentence may be mostly links, but a menu, or "Read more:" and a title, is no sentence. */
static bool is_links(const Page *p, const PageBlock *b)
{
	const bool sentence = ends_with_stop(page_text(p, b)) || b->width - b->link_width >= PARAGRAPH_WIDTH;

	return b->link_width * 10 > b->width * (sentence ? 9 : 5);
}

static size_t prose_width(const Page *p, const PageBlock *b)
{
	const size_t width = b->width - b->link_width;

	return !b->level && !is_links(p, b) && (width >= PARAGRAPH_WIDTH || ends_with_stop(page_text(p, b))) ? width
	                                                                                                     : 0;
}

static bool holds_data(const PageElement *e, const Weight *w)
{
	if (e->role != ROLE_TABLE || w->has_main)
		return false;
	return w->has_header ? w->widest_cell < HEADED_CELL_WIDTH
	                     : w->cells > 1 && w->widest_cell < LAYOUT_CELL_WIDTH && !w->has_heading;
}

static bool is_teaser(const PageElement *e, const Weight *w)
{
	return (e->tag == GUMBO_TAG_LI || e->tag == GUMBO_TAG_ARTICLE) && w->has_linked_heading &&
	       w->prose < TEASER_WIDTH;
}

/* A page's <header> with a menu in it is a banner, but an article's holds its title. */
static bool is_boilerplate(const PageElement *e, const Weight *w)
{
	const bool banner = e->tag == GUMBO_TAG_HEADER && !w->in_article && w->clutter;

	return (e->role == ROLE_BOILERPLATE || banner || is_teaser(e, w)) && !w->has_main;
}

static bool is_excluded(const PageElement *e, const Weight *w)
{
	return (e->role == ROLE_CHROME && !w->has_main) || holds_data(e, w);
}

static void pass_up(const PageElement *e, Weight *w, Weight *parent)
{
	w->has_main |= e->role == ROLE_MAIN || e->role == ROLE_ARTICLE_BODY;
	w->apart = is_excluded(e, w) || is_boilerplate(e, w);
	parent->has_main |= w->has_main;
	parent->has_heading |= w->has_heading;
	parent->has_linked_heading |= w->has_linked_heading && !w->apart;
	parent->paragraphs += e->tag == GUMBO_TAG_P && !w->apart ? w->prose : 0;
	parent->all_prose += w->all_prose;
	parent->prose += w->apart ? 0 : w->prose;
	parent->clutter += w->clutter + (w->apart ? w->prose : 0);
	parent->articles += e->role > ROLE_MAIN && w->prose && !w->apart;
	if (e->tag == GUMBO_TAG_TD || e->tag == GUMBO_TAG_TH) {
		parent->cells++;
		parent->widest_cell = MAX(parent->widest_cell, w->all_prose);
		parent->has_header |= e->tag == GUMBO_TAG_TH;
	} else if (e->tag == GUMBO_TAG_TR || (e->tag >= GUMBO_TAG_TBODY && e->tag <= GUMBO_TAG_TFOOT)) {
		parent->cells += w->cells;
		parent->widest_cell = MAX(parent->widest_cell, w->widest_cell);
		parent->has_header |= w->has_header || e->tag == GUMBO_TAG_THEAD;
	}
}

static Weight *weigh(const Page *p)
{
	Weight *w = NEW(Weight, p->elements.count);

	for (const PageBlock *b = p->blocks.at; b < p->blocks.at + p->blocks.count; b++) {
		Weight *own = &w[b->element];

		own->all_prose = own->prose += prose_width(p, b);
		own->clutter += is_links(p, b) ? b->width : 0;
		own->has_heading |= b->level > 0;
		own->has_linked_heading |= b->level && is_links(p, b);
	}
	for (size_t i = 1; i < p->elements.count; i++)
		w[i].in_article = w[p->elements.at[i].parent].in_article || p->elements.at[i].role >= ROLE_MAIN;
	for (size_t i = p->elements.count; --i > 0;)
		pass_up(&p->elements.at[i], &w[i], &w[p->elements.at[i].parent]);
	w[0].credence = 1;
	for (size_t i = 1; i < p->elements.count; i++) {
		const PageElement *e = &p->elements.at[i];

		w[i].credence = w[e->parent].credence * (is_excluded(e, &w[i]) ? 0
		                                         : w[i].apart          ? BOILERPLATE_DISCOUNT
		                                                               : 1);
	}
	return w;
}

static double merit(const Weight *w)
{
	return (double)w->prose * w->credence;
}

static size_t best_zone(const Page *p, const Weight *w)
{
	const double handicap = w[0].prose ? ZONE_HANDICAP : 0;
	double most = merit(&w[0]);
	size_t best = 0;

	for (size_t i = 1; i < p->elements.count; i++) {
		if (w[i].apart && merit(&w[i]) - handicap > most) {
			most = merit(&w[i]) - handicap;
			best = i;
		}
	}
	return best;
}

/* The marked element with the most prose, or the zone if none has enough. Several articles side by side are the parts
 * of one, or the posts of a blog, unless one has most of their prose.
 */
static size_t best_marked(const Page *p, const Weight *w, size_t zone)
{
	size_t best = zone;

	for (HtmlRole role = ROLE_MAIN; role <= ROLE_ARTICLE_BODY; role++) {
		size_t found = 0;

		for (size_t i = 1; i < p->elements.count; i++)
			if (p->elements.at[i].role == role && (!found || merit(&w[i]) > merit(&w[found])))
				found = i;
		if (!found || !merit(&w[found]))
			continue;
		const size_t parent = p->elements.at[found].parent;

		if (w[parent].articles > 1 && 3 * w[found].prose < 2 * w[parent].prose)
			found = parent;
		if (merit(&w[found]) >= MARKED_SHARE * merit(&w[best]))
			best = found;
	}
	return best;
}

/* Goes down while one child has nearly all the prose, and stops where the least clutter is left for the prose lost.
 * An element with paragraphs of its own is not left, as they introduce the rest.
 */
static size_t narrow(const Page *p, const Weight *w, size_t top)
{
	size_t best = top;

	for (size_t i = top + 1; i < p->elements.at[top].end;) {
		const GumboTag tag = p->elements.at[i].tag;
		const bool text = tag == GUMBO_TAG_P || (tag >= GUMBO_TAG_BLOCKQUOTE && tag <= GUMBO_TAG_DD);

		if (text || w[i].apart || !w[i].prose || (double)w[i].prose < (1 - MOST_SHED) * (double)w[top].prose) {
			i = p->elements.at[i].end;
			continue;
		}
		if (w[p->elements.at[i].parent].paragraphs >= PARAGRAPH_WIDTH)
			break;
		if (w[best].clutter - w[i].clutter > w[best].prose - w[i].prose)
			best = i;
		i++;
	}
	return best;
}

static bool is_text(const Page *p, const PageBlock *b)
{
	const Span text = page_text(p, b);
	const bool code = !b->level && !b->in_list && b->code_width == b->width;
	const bool notice = span_starts(text, "©") || scan_starts(text, "copyright ©");

	return !is_links(p, b) && !code && !notice && has_letter(text);
}

static void keep_inside(Page *p, const Weight *w, size_t article)
{
	bool *inside = NEW(bool, p->elements.count);
	size_t kept = 0;

	inside[article] = true;
	for (size_t i = article + 1; i < p->elements.at[article].end; i++)
		inside[i] = inside[p->elements.at[i].parent] && !w[i].apart;
	for (const PageBlock *b = p->blocks.at; b < p->blocks.at + p->blocks.count; b++)
		if (inside[b->element] && is_text(p, b))
			p->blocks.at[kept++] = *b;
	p->blocks.count = kept;
	free(inside);
}

/* Short lines before an article's first paragraph and after its last are dates, names and buttons. */
static void trim_ends(Page *p)
{
	size_t first = 0, end = p->blocks.count, kept = 0;

	while (first < end && !prose_width(p, &p->blocks.at[first]))
		first++;
	if (first == end)
		return;
	while (!prose_width(p, &p->blocks.at[end - 1]))
		end--;
	while (end < p->blocks.count && (p->blocks.at[end].in_list || p->blocks.at[end].level))
		end++;
	for (size_t i = 0; i < end; i++)
		if (i >= first || p->blocks.at[i].level)
			p->blocks.at[kept++] = p->blocks.at[i];
	p->blocks.count = kept;
}

/* A heading such as "Contents" goes when all that stood under it has gone. The first is the title, and stays. */
static void drop_empty_sections(Page *p)
{
	size_t start = p->blocks.count;
	unsigned next_level = 1; /* of the next block that is kept; 0 if that is no heading */

	for (size_t i = p->blocks.count; i-- > 0;) {
		const PageBlock b = p->blocks.at[i];

		if (!b.level || !next_level || next_level > b.level || (!i && b.level == 1)) {
			p->blocks.at[--start] = b;
			next_level = b.level;
		}
	}
	p->blocks.count -= start;
	memmove(p->blocks.at, p->blocks.at + start, p->blocks.count * sizeof *p->blocks.at);
}

void article_extract(Page *p, bool bare)
{
	if (!p->blocks.count)
		return;
	Weight *w = weigh(p);
	const size_t article = bare ? 0 : narrow(p, w, best_marked(p, w, best_zone(p, w)));

	keep_inside(p, w, article);
	if (w[article].clutter < w[0].clutter)
		trim_ends(p);
	drop_empty_sections(p);
	free(w);
}

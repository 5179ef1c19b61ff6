#include "text/abbreviations.h"

#include "base/unicode.h"

/* Each word in a list is in lower case, and has a space on either side. */
#define LEADING                                                                                                        \
	" mr mrs ms messrs mme mlle dr drs prof rev hon pres gov sen sens rep reps gen col lt maj capt cmdr adm sgt "  \
	"cpl pvt brig supt fr mt vs v cf viz e.g eg i.e ie approx esp incl attn p.s bzw vgl ggf evtl inkl exkl zzgl "  \
	"bspw sog z.b d.h z.t bzgl geb frl dipl mmes mgr p.ex sra srta sres dra dña avda ej sig sig.ra "              \
	"dott avv dhr mevr bijv np tzw tzn ul např tzv t.ex f.eks bl.a esim "
#define TRAILING                                                                                                       \
	"etc ect inc corp co ltd llc plc bros jr sr esq phd st ave blvd rd ste apt ft dept univ assn govt al jan feb " \
	"apr aug sep sept oct nov dec jun jul tue tues thu thur thurs fri calif fla conn mich minn tenn ariz colo "    \
	"okla lb lbs oz tsp tbsp sq hr hrs yr yrs misc ps usw mio mrd tsd jh jhd std str okt dez hrsg av bd env janv " \
	"févr juil déc j.-c ud uds vd ee uu ecc enz itd itp atd osv "
#define NUMBERED                                                                                                       \
	"no nos vol vols fig figs p pp ch chap sec art eq ext tel ph fax ca est min max op ref mar mon wed sat sun "   \
	"rs ep pt nr abs abb kap tab anm aufl pág págs pag núm cap aprox blz "
#define CYRILLIC_LEADING " ул пр просп пер пл наб им тов проф акад доц св см ср напр оз пос т.е т.к т.н вул ім "
#define CYRILLIC_TRAILING "др гг вв руб коп тыс млн млрд обл долл грн тис англ лат "
#define CYRILLIC_NUMBERED "стр рис табл гл ст кв корп тел ок "

enum { KEY_SIZE = 32 };

/* Spells a word as a list does. False if it is empty, or too long to be in any. */
static bool make_key(char key[static KEY_SIZE], Span word)
{
	size_t size = 1;

	if (!word.size || word.size > KEY_SIZE / 2)
		return false;
	key[0] = ' ';
	for (size_t at = 0; at < word.size;)
		size += unicode_encode(key + size, unicode_to_lower(unicode_next(word, &at)));
	memcpy(key + size, " ", 2);
	return true;
}

static bool is_listed(Span word, const char *list)
{
	char key[KEY_SIZE];

	return make_key(key, word) && strstr(list, key);
}

/* The three lists are searched as one, and where the word is found tells its kind. */
static Abbreviation find_kind(Span word, const char *lists, size_t leading_size, size_t trailing_size)
{
	char key[KEY_SIZE];
	const char *found = make_key(key, word) ? strstr(lists, key) : NULL;

	if (!found)
		return ABBREVIATION_NONE;
	const size_t start = (size_t)(found + 1 - lists);

	return start < leading_size                   ? ABBREVIATION_LEADING
	       : start < leading_size + trailing_size ? ABBREVIATION_TRAILING
	                                              : ABBREVIATION_NUMBERED;
}

Abbreviation abbreviation_kind(Span word)
{
	enum { LONGEST_LATIN = 6 };

	if (unicode_is_cyrillic(unicode_at(word, 0)))
		return find_kind(word, CYRILLIC_LEADING CYRILLIC_TRAILING CYRILLIC_NUMBERED, strlen(CYRILLIC_LEADING),
		                 strlen(CYRILLIC_TRAILING));
	if (word.size > LONGEST_LATIN)
		return ABBREVIATION_NONE;
	return find_kind(word, LEADING TRAILING NUMBERED, strlen(LEADING), strlen(TRAILING));
}

bool abbreviation_is_starter(Span word)
{
	return is_listed(word, " a after all also although an and any anyone as at because before both but by can "
	                       "could did do does each "
	                       "even for from had has have he her here his how however i if in is it its just let many "
	                       "maybe meanwhile "
	                       "most my no not now of on once one or other our overall please she since so some still "
	                       "such thank thanks "
	                       "that the their then there these they this those though thus to we well what when where "
	                       "which while who "
	                       "why with would yes yet you your "
	                       "aber auch danach dann das der die diese doch ein eine er es ich sie und wir "
	                       "ce cette elle elles il ils je mais nous puis vous ella luego pero "
	                       "в все затем и мы на но он она они потом там это я ");
}

bool abbreviation_is_ordinal(Span before, Span after)
{
	return is_listed(after, " januar jänner februar märz april mai juni juli august september oktober november "
	                        "dezember jahrhundert jahrhunderts jh ") ||
	       is_listed(before,
	                 " am im vom zum zur beim ins der die das dem den des ihr ihre ihrem ihren ihrer ihres "
	                 "sein seine seinem seinen seiner seines mein meinem meinen jede jedem jeden jeder jedes ");
}

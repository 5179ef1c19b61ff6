#include "search/inputs.h"

#include <dirent.h>
#include <sys/stat.h>
#include <wordexp.h>
#include <zlib.h>

#include "io/reader.h"

enum { MAX_FILES = 1000 };

typedef struct {
	char *path;
	struct stat status; /* when it was found */
	bool written;       /* since then */
} InputFile;

struct InputFiles {
	ARRAY(InputFile) files;
	Table seen; /* paths */
	struct stat log, here;
};

static bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static json_int_t nanoseconds(struct timespec time)
{
	const uint64_t wrapped = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec; /* after the year 2262 */

	return (json_int_t)wrapped;
}

/* A folder stands for the files directly in it, unless it is the current one or is shared, as /tmp is. */
static void add_path(InputFiles *f, const char *path, bool may_be_folder)
{
	const uint32_t known = table_size(&f->seen);
	struct stat status;

	if (f->files.count == MAX_FILES || stat(path, &status) != 0 || table_add(&f->seen, span_of(path)) < known ||
	    utf8_valid_prefix(span_of(path)) != strlen(path))
		return;
	if (S_ISREG(status.st_mode) && status.st_size > 0 && !same_file(&status, &f->log))
		ARRAY_PUSH(f->files, (InputFile){.path = string_printf("%s", path), .status = status});
	if (!may_be_folder || !S_ISDIR(status.st_mode) || status.st_mode & S_ISVTX || same_file(&status, &f->here))
		return;
	DIR *folder = opendir(path);

	for (const struct dirent *entry; folder && (entry = readdir(folder));) {
		char *inner = string_printf("%s%s%s", path, span_ends(span_of(path), "/") ? "" : "/", entry->d_name);

		if (entry->d_name[0] != '.')
			add_path(f, inner, false);
		free(inner);
	}
	if (folder)
		closedir(folder);
}

/* Adds the word as it stands, and as the shell would expand its variables, ~ and wildcards. */
static void add_word(InputFiles *f, const char *word)
{
	wordexp_t paths = {0};

	add_path(f, word, true);
	if (!strpbrk(word, "$~*?[") || wordexp(word, &paths, WRDE_NOCMD | WRDE_UNDEF) != 0)
		return;
	for (size_t i = 0; i < paths.we_wordc; i++)
		add_path(f, paths.we_wordv[i], false);
	wordfree(&paths);
}

/* Tries each choice in the place of the first {NAME} that has choices. */
static void add_with_choices(InputFiles *f, const Problem *p, const char *word)
{
	for (const Range *r = p->ranges; r < p->ranges + p->dimensions; r++) {
		char *placeholder = string_printf("{%s}", r->name);
		const char *at = strstr(word, placeholder);

		for (uint32_t i = 0; at && i < table_size(&r->choices); i++) {
			const Span choice = table_key(&r->choices, i);
			char *filled = string_printf("%.*s%.*s%s", (int)(at - word), word, (int)choice.size,
			                             choice.data, at + strlen(placeholder));

			add_path(f, filled, true);
			free(filled);
		}
		free(placeholder);
	}
	add_word(f, word);
}

/* Adds each run of the command between separators, without its quote marks. */
static void add_runs(InputFiles *f, const Problem *p, const char *separators, bool expand)
{
	Buffer word = {0};

	for (const char *at = p->command; *at; at += *at != '\0') {
		for (word.count = 0; *at && !strchr(separators, *at); at++) {
			if (at[0] == '\\' && at[1])
				buffer_put(&word, *++at);
			else if (*at != '"' && *at != '\'')
				buffer_put(&word, *at);
		}
		if (expand)
			add_with_choices(f, p, buffer_string(&word));
		else
			add_path(f, buffer_string(&word), true);
	}
	free(word.at);
}

InputFiles *inputs_find(const Problem *p, TextList transferred, const char *log)
{
	InputFiles *f = NEW(InputFiles, 1);

	if (stat(log, &f->log) != 0 || stat(".", &f->here) != 0)
		fail_errno(log);
	add_runs(f, p, " \t\n|&;<>()`=,:", true);
	add_runs(f, p, "'", false); /* a quoted name may hold any of those separators */
	add_runs(f, p, "\"", false);
	for (size_t i = 0; i < transferred.count; i++)
		add_path(f, transferred.at[i], true);
	return f;
}

/* Or -1 if the file cannot be read. */
static json_int_t checksum(const char *path)
{
	unsigned char block[1 << 16];
	FILE *file = fopen(path, "re");
	uLong crc = 0;

	if (!file)
		return -1;
	for (size_t size; (size = fread(block, 1, sizeof block, file));)
		crc = crc32_z(crc, block, size);
	fclose(file);
	return (json_int_t)crc;
}

static json_int_t member(const json_t *entry, const char *key)
{
	return json_integer_value(json_object_get(entry, key));
}

/* A file with the size and time that `entry` has is not read again. */
static json_int_t checksum_beside(const InputFile *file, const json_t *entry)
{
	const bool untouched = member(entry, "size") == file->status.st_size &&
	                       member(entry, "modified") == nanoseconds(file->status.st_mtim);

	return untouched ? member(entry, "crc32") : checksum(file->path);
}

const char *inputs_changed(const InputFiles *f, const json_t *record)
{
	for (const InputFile *file = f->files.at; file < f->files.at + f->files.count; file++) {
		const json_t *entry = json_object_get(record, file->path);

		if (entry && (member(entry, "size") != file->status.st_size ||
		              member(entry, "crc32") != checksum_beside(file, entry)))
			return file->path;
	}
	return NULL;
}

const char *inputs_newer(const InputFiles *f, struct timespec time)
{
	for (const InputFile *file = f->files.at; file < f->files.at + f->files.count; file++)
		if (nanoseconds(file->status.st_mtim) > nanoseconds(time))
			return file->path;
	return NULL;
}

json_t *inputs_record(InputFiles *f, const json_t *previous)
{
	json_t *record = json_object();

	for (InputFile *file = f->files.at; file < f->files.at + f->files.count; file++) {
		const json_t *entry = json_object_get(previous, file->path);
		struct stat now;

		if (file->written)
			continue;
		file->written = stat(file->path, &now) != 0 || now.st_size != file->status.st_size ||
		                nanoseconds(now.st_mtim) != nanoseconds(file->status.st_mtim);
		if (file->written && entry)
			warning("%s has changed during the search; if the command reads it, the trials before and "
			        "after "
			        "cannot be compared, and need a new --log",
			        file->path);
		if (!file->written)
			json_object_set_new(record, file->path,
			                    json_pack("{sI sI sI}", "size", (json_int_t)now.st_size, "modified",
			                              nanoseconds(now.st_mtim), "crc32", checksum_beside(file, entry)));
	}
	return record;
}

void inputs_free(InputFiles *f)
{
	for (size_t i = 0; i < f->files.count; i++)
		free(f->files.at[i].path);
	free(f->files.at);
	table_free(&f->seen);
	free(f);
}

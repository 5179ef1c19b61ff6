# Prints each line that loops, by a strict test that shares nothing with gen's rule: it has a phrase twice running, any
# four words twice, or any three words three times.
{
	split("", seen)
	for (i = 1; i <= NF; i++) {
		looped = (i >= 4 && ++seen[$(i - 3), $(i - 2), $(i - 1), $i] > 1) || (i >= 3 && ++seen[$(i - 2), $(i - 1), $i] > 2)
		for (period = 1; period <= 3 && 2 * period <= i; period++) {
			for (j = 0; j < period && $(i - j) "" == $(i - j - period) ""; j++)
				continue
			looped = looped || j == period
		}
		if (looped) {
			print
			next
		}
	}
}

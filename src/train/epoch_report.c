#include "train/epoch_report.h"

void epoch_report_header(Buffer *out, const Metric *metric)
{
	buffer_printf(out,
	              "epoch\ttrain_loss\ttrain_accuracy\tvalid_loss\tvalid_accuracy\ttokens_per_second\tseconds%s%s\n",
	              metric ? "\tvalid_" : "", metric ? metric->name : "");
}

static void add_loss_and_accuracy(Buffer *out, LossStats stats)
{
	if (stats.count)
		buffer_printf(out, "%.6f\t%.6f\t", loss_stats_mean(stats), stats.right / stats.count);
	else
		buffer_add(out, span_of("\t\t"));
}

void epoch_report_row(Buffer *out, const EpochFigures *e)
{
	buffer_printf(out, "%llu\t", (unsigned long long)e->epoch);
	add_loss_and_accuracy(out, e->training);
	add_loss_and_accuracy(out, e->valid);
	if (e->epoch)
		buffer_printf(out, "%.0f", e->training.count / e->training_seconds);
	buffer_printf(out, "\t%.2f", e->seconds);
	if (e->metric)
		buffer_printf(out, "\t%.6f", e->metric_value);
	buffer_put(out, '\n');
}

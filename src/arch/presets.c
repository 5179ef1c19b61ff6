#include "arch/presets.h"

const SizePreset lm_presets[] = {
	{0, SETTINGS(DROPOUT(0.4, 0.65, 0.3, 0.05), TRAIN(weight_decay, 0.25), TRAIN(lr, 0.006), TRAIN(cooldown, 0.5),
                     TRAIN(sample, 512), TRAIN(batch, 4), TRAIN(epochs, 24), TRAIN(patience, 6))},
	{15000, SETTINGS(TRAIN(batch, 16), TRAIN(epochs, 16))},
	{100000, SETTINGS(DROPOUT(0.3, 0.5, 0.3, 0.05), TRAIN(weight_decay, 0.15), TRAIN(lr, 0.005), TRAIN(batch, 24))},
	{150000, SETTINGS(TRAIN(epochs, 12))},
	{500000, SETTINGS(DROPOUT(0.2, 0.35, 0.1, 0.02), TRAIN(weight_decay, 0.08), TRAIN(lr, 0.004), TRAIN(batch, 32),
                          TRAIN(epochs, 8))},
	{3000000, SETTINGS(DROPOUT(0.05, 0.1, 0, 0.02), TRAIN(weight_decay, 0.03), TRAIN(lr, 0.003), TRAIN(batch, 64),
                           TRAIN(sample, 1024), TRAIN(epochs, 4))},
	{30000000, SETTINGS(DROPOUT(0, 0, 0, 0.02), TRAIN(weight_decay, 0.01), TRAIN(epochs, 1))},
	{0},
};

const SizePreset fine_tuning_presets[] = {
	{0, SETTINGS(FINE_TUNING_SETTINGS, TRAIN(lr, 1e-4))},
	{1000000, SETTINGS(TRAIN(batch, 32), TRAIN(epochs, 1))},
	{0},
};

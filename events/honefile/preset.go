package honefile

import "hone/events/space"

// A PresetRequest is a group of flags that names a preset.
type PresetRequest struct {
	Name string
}

// Presets returns the members of a preset.
type Presets func(PresetRequest) ([]space.Param, error)

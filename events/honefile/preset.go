package honefile

import "hone/events/space"

// A PresetRequest is a group of flags that names a preset.
type PresetRequest struct {
	// Name is a compiler, or the name of a fixed set of flags.
	Name string
	// Base holds the baseline's flags. Without a level it gets -O3.
	Base string
	// Portable leaves out the flags that tie a binary to a CPU.
	Portable bool
	// Unsafe lets in the flags that may change a program's results.
	Unsafe bool
	// Exclude lists flags to leave out, or patterns for them.
	Exclude []string
}

// Presets returns the members of a preset, each named after its first flag.
type Presets func(PresetRequest) ([]space.Param, error)

// readPreset makes a group of a preset's members.
func readPreset(t table, group string) []space.Param {
	request := PresetRequest{
		Name: t.text("preset"), Base: t.text("base"), Exclude: t.texts("exclude"),
		Portable: typed[bool](t, "portable", "true or false"), Unsafe: typed[bool](t, "unsafe", "true or false"),
	}
	if request.Name == "" {
		t.fail("preset", `preset must name a compiler, such as preset = "gcc"`)
	} else if t.options.Presets == nil {
		t.fail("preset", "a preset cannot be used here; list the flags")
	}
	if t.fault != nil {
		return nil
	}
	members, err := t.options.Presets(request)
	if err != nil {
		t.fail("preset", "preset %q: %v", request.Name, err)
	}
	for i := range members {
		members[i].Name, members[i].Group = group+":"+members[i].Name, group
	}
	return members
}

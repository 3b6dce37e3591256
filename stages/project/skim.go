package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"hone/events"
	"hone/events/archive"
)

// Skim is Read that leaves out the bodies of some kinds, as archive.Skim does.
func (r Run) Skim(skipped []events.Kind, deliver func(events.Event) error) error {
	file, err := os.Open(r.Path)
	if errors.Is(err, fs.ErrNotExist) && !r.Sealed() {
		return Run{r.ID, r.SealedPath()}.Skim(skipped, deliver) // it has finished since
	} else if err != nil {
		return err
	}
	err = errors.Join(archive.Skim(file, skipped, deliver), file.Close())
	if err == nil || !r.Sealed() && errors.Is(err, archive.ErrUnsealed) {
		return nil
	}
	return fmt.Errorf("%s: %w", r.Path, err)
}

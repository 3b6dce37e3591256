package stages

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"hone/events/archive"
	"hone/events/jetlog"
	"hone/stages/project"
)

// An unfinished run is kept twice, in its archive and in its event store, and
// either mends the other. The new one is made in the work folder, so that a kill
// leaves no half of it, and the damaged one is set aside, never removed.

// mendArchive replaces a damaged archive by its sound part and what the
// project's store has after that. A deployment's log gives the rest later.
func mendArchive(ctx context.Context, order *Order, run project.Run, damage error) error {
	fresh, store := order.Project.State("work", "archive"), order.Project.State("streams", run.ID)
	if err := os.MkdirAll(filepath.Dir(fresh), 0o700); err != nil {
		return err
	}
	file, err := archive.Continue(fresh)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // all that matters was synced
	if err := run.Read(file.Add); file.Count() > 0 && !errors.Is(err, archive.ErrDamaged) {
		return errors.Join(damage, err)
	}
	sound := file.Count()
	if _, absent := os.Stat(store); absent == nil {
		if _, err := salvage(ctx, order, run, file); err != nil {
			return errors.Join(damage, err)
		}
	}
	if file.Count() == 0 {
		return damage
	}
	aside, err := replace(order.Project, run, run.Path, fresh)
	if err != nil {
		return err
	}
	order.Notify(fmt.Sprintf("%v; took the next %d events from the event store, and kept the damaged file as %s", damage, file.Count()-sound, aside))
	return nil
}

// rebuildStore replaces the project's damaged store by one with the events that
// the archive has, and those that follow them in the store without a gap.
func rebuildStore(ctx context.Context, order *Order, run project.Run, file *archive.Writer, damage error) error {
	fresh, store := order.Project.State("work", "store"), order.Project.State("streams", run.ID)
	lost, err := salvage(ctx, order, run, file)
	if err == nil {
		err = withLog(ctx, order, run, fresh, func(log *jetlog.Log) error { return log.Restore(ctx, run.Read) })
	}
	if err != nil {
		return fmt.Errorf("%w, and cannot be rebuilt: %w", damage, err)
	}
	aside, err := replace(order.Project, run, store, fresh)
	if err != nil {
		return err
	}
	message := fmt.Sprintf("%v; rebuilt it from the run's first %d events, and kept the damaged one as %s", damage, file.Count(), aside)
	if lost > 0 {
		message += fmt.Sprintf("; the work of the %d events after them is done again", lost)
	}
	order.Notify(message)
	return nil
}

// salvage adds to file what the project's store can give after its end.
func salvage(ctx context.Context, order *Order, run project.Run, file *archive.Writer) (lost uint64, err error) {
	err = withLog(ctx, order, run, order.Project.State("streams", run.ID), func(log *jetlog.Log) error {
		lost, err = log.Salvage(ctx, file.Count(), file.Add)
		return err
	})
	return lost, errors.Join(err, file.Sync())
}

func withLog(ctx context.Context, order *Order, run project.Run, store string, use func(*jetlog.Log) error) error {
	server, err := openStore(store, run.ID, order.Logger)
	if err != nil {
		return err
	}
	defer server.Close()
	log, err := server.Client.CreateLog(ctx, run.ID)
	if err != nil {
		return err
	}
	return use(log)
}

// replace puts fresh in the place of path, and returns where that has gone.
func replace(p project.Project, run project.Run, path, fresh string) (string, error) {
	if err := os.MkdirAll(p.State("damaged"), 0o755); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(p.State("damaged"), run.ID+"-")
	if err != nil {
		return "", err
	}
	aside := filepath.Join(dir, filepath.Base(path))
	if err := os.Rename(path, aside); err != nil {
		return "", err
	}
	return aside, os.Rename(fresh, path)
}

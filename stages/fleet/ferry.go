package fleet

import (
	"context"
	"io"
	"sync"

	"golang.org/x/sync/errgroup"

	"hone/events/jetlog"
	"hone/runner/workspace"
)

// transfersAtOnce hides the round trips of many small files.
const transfersAtOnce = 8

// A ferry carries files between a host's store and a run's bucket.
type ferry struct {
	store  workspace.Store
	bucket *jetlog.Bucket
	// sent holds the hashes that the bucket is known to have.
	sent sync.Map
}

func inParallel[T any](ctx context.Context, items []T, do func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transfersAtOnce)
	for _, item := range items {
		group.Go(func() error { return do(ctx, item) })
	}
	return group.Wait()
}

// send uploads files, and trees with all that they list.
func (f *ferry) send(ctx context.Context, trees, files []string) error {
	for _, hash := range trees {
		tree, err := f.store.Tree(hash)
		if err != nil {
			return err
		}
		files = append(append(tree.Hashes(), files...), hash)
	}
	return inParallel(ctx, files, func(ctx context.Context, hash string) error {
		if _, sent := f.sent.Load(hash); sent {
			return nil
		}
		found, err := f.bucket.Has(ctx, hash)
		if err == nil && !found {
			err = f.bucket.Put(ctx, hash, f.store.Path(hash))
		}
		if err == nil {
			f.sent.Store(hash, true)
		}
		return err
	})
}

// fetch downloads what the store lacks of files and of trees, and checks each
// against its hash.
func (f *ferry) fetch(ctx context.Context, trees, files []string) error {
	var entries workspace.Tree
	for _, hash := range files {
		entries = append(entries, workspace.Entry{Hash: hash})
	}
	for _, hash := range trees {
		if err := f.fetchFile(ctx, workspace.Entry{Hash: hash}); err != nil {
			return err
		}
		tree, err := f.store.Tree(hash)
		if err != nil {
			return err
		}
		entries = append(entries, tree...)
	}
	return inParallel(ctx, entries, f.fetchFile)
}

func (f *ferry) fetchFile(ctx context.Context, entry workspace.Entry) error {
	if entry.Hash == "" || f.store.Has(entry.Hash) {
		return nil
	}
	return f.bucket.Get(ctx, entry.Hash, entry.Size, func(content io.Reader) error { return f.store.Receive(entry.Hash, content) })
}

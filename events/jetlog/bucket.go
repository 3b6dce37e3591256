package jetlog

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/nats-io/nats.go/jetstream"
)

const bucketPrefix = "hone-files-"

// A Bucket holds the files of one run in the object store, named by their hash.
// Each run has its own, because only deleting a whole bucket frees the chunks
// that an interrupted upload leaves.
type Bucket struct {
	client *Client
	store  jetstream.ObjectStore
}

// Bucket returns the bucket of a run, and creates it if need be.
func (c *Client) Bucket(ctx context.Context, run string) (*Bucket, error) {
	b := &Bucket{client: c}
	return b, c.try(ctx, "open the files of run "+run, func(ctx context.Context) (err error) {
		if b.store, err = c.jetStream.ObjectStore(ctx, bucketPrefix+run); errors.Is(err, jetstream.ErrBucketNotFound) {
			b.store, err = c.jetStream.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: bucketPrefix + run, Replicas: c.replicas})
		}
		return err
	})
}

// DeleteBucket frees the files of a run, if it has any, and returns their size.
func (c *Client) DeleteBucket(ctx context.Context, run string) (freed uint64, err error) {
	err = c.try(ctx, "delete the files of run "+run, func(ctx context.Context) error {
		store, err := c.jetStream.ObjectStore(ctx, bucketPrefix+run)
		if errors.Is(err, jetstream.ErrBucketNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		status, err := store.Status(ctx)
		if err != nil {
			return err
		}
		freed = status.Size()
		return c.jetStream.DeleteObjectStore(ctx, bucketPrefix+run)
	})
	return freed, err
}

// Has reports whether the bucket holds the file with that hash.
func (b *Bucket) Has(ctx context.Context, hash string) (found bool, err error) {
	err = b.client.try(ctx, "look for a file", func(ctx context.Context) error {
		_, err := b.store.GetInfo(ctx, hash)
		if found = err == nil; errors.Is(err, jetstream.ErrObjectNotFound) {
			return nil
		}
		return err
	})
	return found, err
}

// Put uploads the file at path, which has that hash.
//
// Overwriting an object stalls those who are reading it, and two compilers may
// well make the same file at once. So each uploads under a name of its own, and
// the hash is a link, which is safe to overwrite.
func (b *Bucket) Put(ctx context.Context, hash, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	return b.client.transfer(ctx, "upload a file", info.Size(), func(ctx context.Context) error {
		file, err := os.Open(path)
		if err != nil {
			return localError{err}
		}
		defer func() { _ = file.Close() }()
		info, err := b.store.Put(ctx, jetstream.ObjectMeta{Name: hash + "." + rand.Text()}, file)
		if err == nil {
			_, err = b.store.AddLink(ctx, hash, info)
		}
		return err
	})
}

// Get passes the file with that hash to receive, again if a transfer breaks
// off. Its size, if known, sets how long a first try may take.
func (b *Bucket) Get(ctx context.Context, hash string, size int64, receive func(io.Reader) error) error {
	refusals := 0
	return b.client.transfer(ctx, "download the file "+hash, size, func(ctx context.Context) error {
		content, err := b.store.Get(ctx, hash)
		if err == nil {
			err = errors.Join(receive(content), content.Close())
		}
		// A missing file gets a few more tries, as a replica may lag behind the
		// event that names it. A slow or lost server gets any number.
		if err == nil {
			return nil
		} else if ctx.Err() == nil && b.client.Conn.IsConnected() {
			refusals++
		}
		if refusals > 10 || errors.As(err, new(*fs.PathError)) {
			return localError{err}
		}
		return err
	})
}

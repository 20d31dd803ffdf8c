// Package seen remembers which IDs GitHub has returned in the last 24 hours.
//
// The store is one file of fixed size: a hash table whose slots hold 12 bytes
// of an ID's hash and the minute at which it was last seen. A look-up reads one
// bucket, however many IDs there are. A full bucket forgets its oldest ID, and
// a damaged slot matches nothing, so every failure errs toward "unseen".
package seen

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"time"

	"github.com/safegh/safegh/internal/lock"
	"github.com/safegh/safegh/internal/xdg"
)

const (
	lifetime = 24 * time.Hour

	fileName   = "seen-ids.v1"
	keySize    = 12
	slotSize   = keySize + 4
	bucketSize = 16 * slotSize
	buckets    = 1 << 15 // 8 MB in all
)

var adding = lock.Waiter{Patience: time.Second}

// Add records that host returned ids at now.
func Add(host string, ids []string, now time.Time) error {
	if len(ids) == 0 {
		return nil
	}
	f, err := open()
	if err != nil {
		return err
	}
	defer f.Close()
	// The lock only keeps two processes from picking one slot at the same instant, which
	// would lose an ID. Giving up on a holder that was stopped would lose them all.
	switch held, err := adding.Take(context.Background(), f.Name()+".lock"); {
	case err == nil:
		defer held.Close()
	case !errors.Is(err, lock.ErrHeld):
		return err
	}

	for _, id := range ids {
		s, err := find(f, host, id)
		if err != nil {
			return err
		}
		if s.found && s.minute == minute(now) {
			continue
		}
		if _, err := f.WriteAt(binary.BigEndian.AppendUint32(s.key, minute(now)), s.offset); err != nil {
			return err
		}
	}
	return f.Close()
}

// Missing returns those of ids that host has not returned in the 24 hours before now.
func Missing(host string, ids []string, now time.Time) ([]string, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	f, err := open()
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var missing []string
	for _, id := range ids {
		s, err := find(f, host, id)
		if err != nil {
			return nil, err
		}
		if !s.found || s.minute < minute(now.Add(-lifetime)) {
			missing = append(missing, id)
		}
	}
	return missing, nil
}

func open() (*os.File, error) {
	path, err := xdg.StateFile(fileName)
	if err != nil {
		return nil, err
	}
	return xdg.OpenPlain(path, os.O_RDWR|os.O_CREATE)
}

type slot struct {
	key    []byte
	offset int64
	minute uint32
	found  bool
}

// find returns the slot that holds id, or else the oldest one of its bucket.
func find(f *os.File, host, id string) (slot, error) {
	sum := sha256.Sum256([]byte(host + "\x00" + id))
	key := sum[:keySize:keySize]
	start := int64(binary.BigEndian.Uint32(sum[keySize:])%buckets) * bucketSize
	var bucket [bucketSize]byte
	if _, err := f.ReadAt(bucket[:], start); err != nil && !errors.Is(err, io.EOF) {
		return slot{}, err
	}
	var oldest slot
	for at := 0; at < bucketSize; at += slotSize {
		s := slot{
			key:    key,
			offset: start + int64(at),
			minute: binary.BigEndian.Uint32(bucket[at+keySize:]),
			found:  bytes.Equal(bucket[at:at+keySize], key),
		}
		if s.found {
			return s, nil
		}
		if at == 0 || s.minute < oldest.minute {
			oldest = s
		}
	}
	return oldest, nil
}

func minute(t time.Time) uint32 { return uint32(t.Unix() / 60) }

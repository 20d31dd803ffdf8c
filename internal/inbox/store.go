package inbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"
)

const idLength = 8

// ErrNone means that there is no such item, or that it has expired.
var ErrNone = errors.New("the inbox has no item")

// ErrFull means that no more can wait.
var ErrFull = fmt.Errorf("%d writes are waiting already", MaxWaiting)

// KeyOf returns the key of a write with this fingerprint. uid, and any name, are set for a broker's client.
func KeyOf(fingerprint string, uid *int, client string) string {
	if uid != nil {
		fingerprint += fmt.Sprint(" ", *uid)
	}
	if client != "" {
		fingerprint += " " + client
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(fingerprint)))
}

// List returns the items that are waiting, oldest first.
func List(now time.Time) ([]Item, error) {
	items, err := readAll(now)
	return slices.DeleteFunc(items, func(it Item) bool { return it.Status != Waiting }), err
}

// Get returns an item, answered or not. The ID may be in either letter case.
func Get(id string, now time.Time) (Item, error) {
	it, err := readItem(strings.ToUpper(id), now)
	if errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("%w %q; a held write expires after 7 days", ErrNone, id)
	}
	return it, err
}

// RequestOf returns what a waiting item would send.
func RequestOf(it Item) (r Request, err error) {
	if err := readJSON(requestPath(it.Key), &r); err != nil {
		return r, fmt.Errorf("the request of %s cannot be read (%w); this drops it: safegh inbox reject %[1]s", it.ID, err)
	}
	return r, nil
}

// Hold stores a write for as long as lasts, and returns its item. If the same write is waiting for
// the same reasons, it returns that item. If its target has changed since, the new item replaces the old.
func Hold(ctx context.Context, it Item, r Request, now time.Time, lasts time.Duration) (_ Item, isNew bool, err error) {
	unlock, err := takeLock(ctx)
	if err != nil {
		return it, false, err
	}
	defer unlock()
	items, err := readAll(now)
	if err != nil {
		return it, false, err
	}

	it.Version, it.ID, it.Status = version, rand.Text()[:idLength], Waiting
	it.Time = now.UTC().Truncate(time.Millisecond)
	it.Expires = it.Time.Add(min(lasts, Lifetime))
	waiting := 0
	for _, earlier := range items {
		isRepeat := earlier.Key == it.Key && earlier.Open()
		isAlike := maps.Equal(earlier.State, it.State) && slices.Equal(earlier.Rules, it.Rules)
		switch {
		case isRepeat && (isAlike || earlier.Status == Sending):
			return earlier, false, nil
		case isRepeat:
			replaced := Answer{Status: Stopped, Detail: "its target or its reasons changed, and it is held again as " + it.ID}
			if err := answer(earlier, replaced, now); err != nil {
				return it, false, err
			}
		case earlier.Status == Waiting:
			waiting++
		case earlier.Key == it.Key:
			it.Earlier = cmp.Or(earlier.verdict(), it.Earlier)
		}
	}
	if waiting >= MaxWaiting {
		return it, false, ErrFull
	}
	sweep(items)
	if err := writeJSON(requestPath(it.Key), r); err != nil {
		return it, false, err
	}
	return it, true, writeJSON(itemPath(it.ID), it)
}

// Move gives an item an answer, if its status is from. Of two callers only one succeeds, and
// the answer is on disk by then. That is what keeps a write from being sent twice.
func Move(ctx context.Context, id string, from Status, to Answer) error {
	unlock, err := takeLock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	now := time.Now()
	it, err := Get(id, now)
	if err != nil {
		return err
	}
	isLateAnswer := from == Sending && it.Status == Unknown
	if it.Status != from && !isLateAnswer {
		return it.NotWaiting()
	}
	return answer(it, to, now)
}

// NotWaiting returns the error of answering an item again.
func (it Item) NotWaiting() error {
	return fmt.Errorf("%s is not waiting: its status is %s", it.ID, it.Status)
}

// Overtake marks as sending the item of a write that is about to leave without it, as after a grant, and returns
// its ID. If none is waiting, that is empty, and it costs one look at the disk however many items there are.
func Overtake(ctx context.Context, key string) (id string, err error) {
	if _, err := os.Lstat(requestPath(key)); err != nil {
		return "", nil //nolint:nilerr // without its request, no item can be sent
	}
	unlock, err := takeLock(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	now := time.Now()
	items, err := List(now)
	for _, it := range items {
		if it.Key == key {
			return it.ID, answer(it, Answer{Status: Sending}, now)
		}
	}
	return "", err
}

func answer(it Item, to Answer, now time.Time) error {
	it.Status, it.Detail, it.URL, it.ByAgent = to.Status, to.Detail, to.URL, to.ByAgent
	it.Answered = now.UTC().Truncate(time.Millisecond)
	if err := writeJSON(itemPath(it.ID), it); err != nil {
		return err
	}
	if !it.Open() {
		_ = os.Remove(requestPath(it.Key)) // or else the next sweep does
	}
	return nil
}

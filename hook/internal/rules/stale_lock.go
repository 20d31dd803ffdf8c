package rules

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/safegh/safegh/internal/guard"
	"github.com/safegh/safegh/internal/textfile"
)

const (
	defaultLockSeconds = 300
	lockGrace          = 30 * time.Second
)

// staleLocks lists the policy's lock files that are past their time or cannot be read.
// What there is to say of them is known once they are released: see [Judgement.After].
func staleLocks(c *call) *finding {
	for _, pattern := range c.policy.Locks {
		if !filepath.IsAbs(pattern) {
			pattern = filepath.Join(guard.Root(c.Dir), pattern)
		}
		for _, path := range matching(pattern) {
			switch lock, stale, err := readLock(path); {
			case errors.Is(err, os.ErrNotExist): // its holder, or another session, was first
			case err != nil:
				c.effects.Locks = append(c.effects.Locks, Lock{Path: path, Err: err})
			case stale:
				c.effects.Locks = append(c.effects.Locks, lock)
			}
		}
	}
	return nil
}

func readLock(path string) (lock Lock, stale bool, err error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return Lock{}, false, cmp.Or(err, errors.New("it is not a file"))
	}
	text, err := textfile.ReadFile(path)
	if err != nil {
		return Lock{}, false, err
	}
	var fields struct {
		LockedBy         any
		CreatedAt        json.RawMessage
		ExpectedDuration json.Number
	}
	if err := json.Unmarshal(text, &fields); err != nil {
		return Lock{}, false, fmt.Errorf("it is not a lock's JSON: %w", err)
	}
	created, err := readTime(strings.Trim(string(fields.CreatedAt), `"`))
	if err != nil {
		return Lock{}, false, err
	}
	seconds, _ := cmp.Or(fields.ExpectedDuration, json.Number(strconv.Itoa(defaultLockSeconds))).Float64()
	if fields.LockedBy == nil || seconds < 0 {
		return Lock{}, false, errors.New("it has no lockedBy, or a negative expectedDuration")
	}
	holder := fmt.Sprintf("%v took at %s for %g seconds", fields.LockedBy, created.UTC().Format(time.RFC3339), seconds)
	overdue := time.Since(created).Seconds() - seconds
	return Lock{Path: path, Text: text, Holder: holder}, overdue > lockGrace.Seconds(), nil
}

// readTime takes RFC 3339, or seconds or milliseconds since 1970.
// A time with no zone could be hours off, so it is not guessed at.
func readTime(text string) (time.Time, error) {
	if n, err := strconv.ParseFloat(text, 64); err == nil && n > 1e9 && n < 1e14 {
		if n < 1e11 {
			n *= 1000
		}
		return time.UnixMilli(int64(n)), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1)); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("its createdAt, %q, is not a time with a zone, such as 2026-01-31T09:00:00Z", text)
}

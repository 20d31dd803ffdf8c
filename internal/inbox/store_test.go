package inbox

import (
	"errors"
	"fmt"
	"os"
	"testing"
	"time"
)

func holdAt(t *testing.T, key string, now time.Time) (Item, error) {
	it, _, err := Hold(t.Context(), Item{Key: key}, Request{Body: []byte("text")}, now, 30*24*time.Hour)
	return it, err
}

func TestAnItemExpiresAfterSevenDays(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	now := time.Now()
	it, err := holdAt(t, "a", now)
	if err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(requestPath("a")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the request is not private: %v, %v", info, err)
	}
	if items, _ := List(now.Add(Lifetime - time.Minute)); len(items) != 1 {
		t.Errorf("it expired early: %v", items)
	}
	if _, err := Get(it.ID, now.Add(Lifetime)); !errors.Is(err, ErrNone) {
		t.Errorf("it did not expire: %v", err)
	}
	if err := Sweep(t.Context(), now.Add(Lifetime)); err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(dir()); len(files) != 0 {
		t.Errorf("%v is left", files)
	}
}

func TestAFullInboxTakesOnlyRepeats(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	now := time.Now()
	for i := range MaxWaiting {
		if _, err := holdAt(t, fmt.Sprint(i), now); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := holdAt(t, "another", now); !errors.Is(err, ErrFull) {
		t.Errorf("one more: %v", err)
	}
	if _, err := holdAt(t, "0", now); err != nil {
		t.Errorf("a repeat: %v", err)
	}
}

func TestAnApproverThatEndsLeavesTheOutcomeUnknown(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	it, err := holdAt(t, "a", time.Now())
	if err = errors.Join(err, Move(t.Context(), it.ID, Waiting, Answer{Status: Sending})); err != nil {
		t.Fatal(err)
	}
	if Move(t.Context(), it.ID, Waiting, Answer{Status: Sending}) == nil {
		t.Error("it was taken twice")
	}
	if it, _ = Get(it.ID, time.Now().Add(time.Hour)); it.Status != Unknown {
		t.Errorf("its status is %s", it.Status)
	}
}

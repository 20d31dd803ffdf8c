package turn

import (
	"os"
	"testing"
	"testing/synctest"
	"time"
)

// The fixture's times count from the start of 2000, as synctest's clock does.
func TestStoredNotesAreRead(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/v1")); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		held, err := Take(t.Context(), folder, "github.com PRRT_1")
		if err != nil {
			t.Fatal(err)
		}
		defer held.End()
		if got := time.Until(held.ShownBy([]string{"Another.", "Guarded."})); got != 15*time.Second {
			t.Errorf("the noted write shows in %s", got)
		}
		if got := held.ShownBy([]string{"Another.", "Old."}); !got.IsZero() {
			t.Errorf("a text with no note, or one past its day, shows by %s", got)
		}
		if !held.WrittenSince(time.Now()) || held.WrittenSince(time.Now().Add(time.Minute)) {
			t.Error("only a reading from before the write shows is out of date")
		}
	})
}

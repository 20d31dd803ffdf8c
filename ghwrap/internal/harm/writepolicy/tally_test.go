package writepolicy

import (
	"os"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/dev/scenario"
	"github.com/safegh/safegh/internal/kinds"
)

func TestTallyHoldsTheLastHour(t *testing.T) {
	counted := tally{dir: t.TempDir()}
	now := time.Date(2026, time.January, 31, 9, 20, 0, 0, time.UTC)
	add := func(ago time.Duration) func() {
		withdraw, err := counted.add([]act{{Kinds: kinds.Comment, Spots: []spot{{}}}}, now.Add(-ago))
		scenario.Check(t, err)
		return withdraw
	}
	add(5 * time.Hour)
	add(time.Hour)
	add(59 * time.Minute)
	add(30 * time.Minute)()
	add(time.Minute)

	marks, err := counted.lastHour(now)
	scenario.Check(t, err)
	if len(marks) != 2 || now.Sub(marks[0].Time) != 59*time.Minute || now.Sub(marks[1].Time) != time.Minute {
		t.Errorf("got %v", marks)
	}
	if files, _ := os.ReadDir(counted.dir); len(files) != 3 { // two hours and the lock
		t.Errorf("the folder holds %v", files)
	}
}

func TestTallyWithChecksums(t *testing.T) {
	marks, err := tally{dir: "testdata"}.lastHour(time.Date(2026, time.February, 1, 9, 30, 0, 0, time.UTC))
	scenario.Check(t, err)
	if len(marks) != 1 || marks[0].Acts[0].Kinds != kinds.Comment || marks[0].Acts[0].Spots[0].String() != "acme/widgets#7" {
		t.Errorf("got %v", marks)
	}
}

// A line in this format has been stored, and must always be read.
func TestTallyVersion1(t *testing.T) {
	marks, err := tally{dir: "testdata"}.lastHour(time.Date(2026, time.January, 31, 9, 30, 0, 0, time.UTC))
	scenario.Check(t, err)
	if len(marks) != 1 || marks[0].Acts[0].Kinds != kinds.Label|kinds.Close || marks[0].Acts[0].Spots[0].String() != "acme/widgets#1" {
		t.Errorf("got %v", marks)
	}
}

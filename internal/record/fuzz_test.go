package record

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"github.com/safegh/safegh/internal/checksum"
)

const fuzzedID = "MFRGGZDFMZT3"

func encoded(tb testing.TB, r *Record) []byte {
	text, err := json.Marshal(r)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func asLine(object []byte) []byte { return append([]byte{'\n'}, checksum.Add(object)...) }

// Any bytes give an error or the entry's own record. That reads back once it is stored, even
// after those bytes, and with any one byte changed it gives an error or the very same record.
func FuzzRecord(f *testing.F) {
	before := "It crashes.\n"
	whole := encoded(f, &Record{
		ID: fuzzedID, Version: version, Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Site: "github.com",
		Texts:      []Text{{Field: "body", Before: &before, After: `Fixed,"crc32":1}`}},
		Changes:    []Change{{Subject: "I_a", Where: "acme/widgets#1", Aspect: RemovedLabel, Item: "bug", Before: On, Extra: map[string]string{"color": "f00"}}},
		Impossible: []string{"the mail has gone out"},
	})
	for _, seed := range []struct {
		lines string
		loads bool
	}{
		{lines: string(asLine(whole)), loads: true},
		{lines: "\n" + string(whole), loads: true},
		{lines: string(asLine(whole)) + "\n" + string(whole[:40]), loads: true},
		{lines: string(bytes.Replace(asLine(whole), []byte("I_a"), []byte("I_b"), 1))},
		{lines: "\n" + `{"id":"` + fuzzedID + `","id":"OTHER"}`},
		{lines: "\n" + `{"id":"` + fuzzedID + `","version":2}`},
	} {
		f.Add([]byte(seed.lines), uint16(150), byte('x'))
		if _, err := newest([]byte(seed.lines), fuzzedID); (err == nil) != seed.loads {
			f.Errorf("%q gives the error %v", seed.lines, err)
		}
	}
	f.Fuzz(func(t *testing.T, lines []byte, at uint16, garbled byte) {
		r, err := newest(lines, fuzzedID)
		if err != nil {
			return
		}
		if r.ID != fuzzedID {
			t.Fatalf("it is the record of %q", r.ID)
		}
		object, err := json.Marshal(r)
		if err != nil {
			return // and neither would Put store it
		}
		line := asLine(object)
		again, err := newest(append(bytes.Clone(lines), line...), fuzzedID)
		if err != nil || !bytes.Equal(encoded(t, again), object) {
			t.Fatalf("%s reads back as %+v (%v)", line, again, err)
		}
		line[int(at)%len(line)] = garbled
		if again, err := newest(line, fuzzedID); err == nil && !bytes.Equal(encoded(t, again), object) {
			t.Errorf("%s is taken for whole", line)
		}
	})
}

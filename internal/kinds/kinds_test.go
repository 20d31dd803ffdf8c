package kinds

import (
	"encoding/json"
	"testing"
)

func TestJSON(t *testing.T) {
	text, err := json.Marshal(Close | Label | Other)
	if err != nil || string(text) != `["label","close","other"]` {
		t.Errorf("got %s, %v", text, err)
	}
	var read Set
	if err := json.Unmarshal([]byte(`["merge","future"]`), &read); err != nil || read != Merge|Other {
		t.Errorf("got %v, %v", read, err)
	}
}

func TestEachKindHasAName(t *testing.T) {
	if 1<<len(names)-1 != All {
		t.Errorf("%d names for the kinds %b", len(names), uint32(All))
	}
}

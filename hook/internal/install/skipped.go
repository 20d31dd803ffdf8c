package install

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/safegh/safegh/hook/internal/settings"
)

// Skipped returns what makes the agent ignore a whole settings file, of the administrator's,
// the user's or the checkout's. The entry at fault may be anybody's.
func (a Agent) Skipped(t Target) (obstacles []Obstacle) {
	if a.setup.faults == nil && a.ManagedFile() == "" {
		return nil
	}
	j := &job{Agent: a, Target: t, Plan: new(settings.Plan)}
	for _, f := range append(j.layers(j.UserFiles, j.ProjectFiles), j.managedFiles()...) {
		if filepath.Ext(f.Path) == "" { // a plain list
			continue
		}
		if f.Get(); f.Err() != nil {
			obstacles = append(obstacles, Obstacle{f.Err().Error(), "Correct that file."})
		} else {
			obstacles = append(obstacles, j.skips(f)...)
		}
	}
	return obstacles
}

// skips returns what makes the agent ignore f, which can be decoded.
func (j *job) skips(f *settings.File) []Obstacle {
	obstacles := j.notRootsAlone(f)
	if j.setup.lenient != nil && j.setup.lenient(f) {
		return obstacles
	}
	for _, liberty := range j.setup.rejects {
		if f.Takes(liberty) && filepath.Ext(f.Path) != ".toml" {
			obstacles = append(obstacles, Obstacle{
				Problem: fmt.Sprintf("%s cannot read %s, which has %s", j.Title(), f.Path, liberty),
				Fix:     "Save it as plain JSON.",
			})
		}
	}
	if j.setup.faults == nil { // and f may be a program, which does not decode
		return obstacles
	}
	top, _ := f.Get().(map[string]any)
	for _, fault := range j.setup.faults(j, f, top) {
		obstacles = append(obstacles, Obstacle{
			Problem: fmt.Sprintf("%s ignores all of %s because %s", j.Title(), f.Path, fault),
			Fix:     "Correct that entry, or remove it.",
		})
	}
	return obstacles
}

// A kind is a type of value that a setting must have.
type kind struct {
	name string
	fits func(any) bool
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

var (
	aText    = kind{"text", is[string]}
	aSwitch  = kind{"true or false", is[bool]}
	aList    = kind{"a list", is[[]any]}
	anObject = kind{"an object", is[map[string]any]}
	aNumber  = kind{"a number above 0", func(value any) bool { return number(value) > 0 }}
	aCount   = kind{"a whole number", func(value any) bool {
		n := number(value)
		return n >= 0 && n == float64(int64(n))
	}}
)

// number returns -1 for a value that is none.
func number(value any) float64 {
	switch n := value.(type) {
	case float64:
		return n
	case int64:
		return float64(n)
	}
	return -1
}

func (k kind) check(path settings.Path, value any) []string {
	if k.fits(value) {
		return nil
	}
	return []string{fmt.Sprintf("%s is not %s", path, k.name)}
}

// fields gives the kind of each member that an object may have.
type fields map[string]kind

func (kinds fields) check(path settings.Path, members map[string]any) (faults []string) {
	for _, key := range slices.Sorted(maps.Keys(kinds)) {
		if members[key] != nil {
			faults = append(faults, kinds[key].check(path.To(key), members[key])...)
		}
	}
	return faults
}

// A hookShape is what an agent demands of the list for an event.
type hookShape struct {
	grouped bool
	// types gives the members, all text, that each type of handler needs. The key "" is for one without a type.
	types    map[string][]string
	optional fields
	// mayLackHooks is set if a group without handlers passes.
	mayLackHooks bool
}

// check returns the faults in the lists for events.
func (s hookShape) check(top map[string]any, events ...string) (faults []string) {
	lists, _ := top["hooks"].(map[string]any)
	element := s.checkHandler
	if s.grouped {
		element = s.checkGroup
	}
	for _, name := range events {
		if lists[name] != nil {
			faults = append(faults, checkList(settings.Path{"hooks", name}, lists[name], element)...)
		}
	}
	return faults
}

// checkList checks a list of objects.
func checkList(path settings.Path, value any, element func(settings.Path, map[string]any) []string) []string {
	faults := aList.check(path, value)
	list, _ := value.([]any)
	for i, item := range list {
		if members, ok := item.(map[string]any); ok {
			faults = append(faults, element(path.To(i), members)...)
		} else {
			faults = append(faults, anObject.check(path.To(i), item)...)
		}
	}
	return faults
}

func (s hookShape) checkGroup(path settings.Path, group map[string]any) []string {
	faults := fields{"matcher": aText}.check(path, group)
	if group["hooks"] == nil && s.mayLackHooks {
		return faults
	}
	return append(faults, checkList(path.To("hooks"), group["hooks"], s.checkHandler)...)
}

func (s hookShape) checkHandler(path settings.Path, h map[string]any) (faults []string) {
	needed, known := s.types[object(h).Text("type")]
	if !known {
		return []string{fmt.Sprintf(`%s has no "type" that it knows`, path)}
	}
	for _, key := range needed {
		faults = append(faults, aText.check(path.To(key), h[key])...)
	}
	return append(faults, s.optional.check(path, h)...)
}

// eventsIn returns the keys under "hooks".
func eventsIn(top map[string]any) []string {
	lists, _ := top["hooks"].(map[string]any)
	return slices.Sorted(maps.Keys(lists))
}

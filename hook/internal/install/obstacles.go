package install

import (
	"fmt"

	"github.com/safegh/safegh/hook/internal/settings"
)

// An Obstacle keeps an agent from running the hook until the user acts.
type Obstacle struct{ Problem, Fix string }

func (j *job) obstacles(f *settings.File, found []registration) []Obstacle {
	return append(j.skips(f), j.switches(found)...)
}

// switches returns the obstacles that are not faults of the hook's own file.
func (j *job) switches(found []registration) []Obstacle {
	obstacles := j.managedOnly()
	if j.setup.obstacles != nil {
		obstacles = append(obstacles, j.setup.obstacles(j, found)...)
	}
	return obstacles
}

// switchedOff returns an obstacle if the last of files to have a setting at path gives it the value off.
func switchedOff(files []*settings.File, off bool, path ...any) (obstacles []Obstacle) {
	for _, f := range files {
		switch f.Get(path...) {
		case off:
			obstacles = []Obstacle{{fmt.Sprintf("%s is %t in %s", settings.Path(path), off, f.Path), "Remove that setting."}}
		case !off:
			obstacles = nil
		}
	}
	return obstacles
}

// Package duration reads lengths of time as users type them.
package duration

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Day is the longest unit.
const Day = 24 * time.Hour

// Parse reads a positive duration, which may be in days.
func Parse(s string) (time.Duration, error) {
	text := s
	if days, err := strconv.ParseFloat(strings.TrimSuffix(s, "d"), 64); err == nil && strings.HasSuffix(s, "d") {
		text = fmt.Sprintf("%fh", days*24)
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%q is not a duration such as 90s, 30m, 2h or 7d", s)
	}
	return duration, nil
}

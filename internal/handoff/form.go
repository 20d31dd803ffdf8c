// Package handoff reads the Resume blocks by which one agent session leaves its work to the next.
package handoff

import "github.com/safegh/safegh/internal/handoff/form"

// Form is a Resume block, with what each field holds.
const Form = form.Resume

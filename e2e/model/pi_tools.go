package model

// PiBash has Pi run a command. It never asks.
func PiBash(command string) Step {
	return callTool("bash", struct {
		Command string `json:"command"`
	}{command})
}

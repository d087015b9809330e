package model

// Requests counts all that the model has been asked, for any purpose.
func (s *Server) Requests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

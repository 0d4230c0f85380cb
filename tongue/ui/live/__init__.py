"""The Record and Practise pages, and the WebSocket that carries their frames and audio."""

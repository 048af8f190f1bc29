"""The Streamlit pieces that pages share. They hold no statistics."""

"""Taking files out of an upload widget."""

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from agreement.ingest.sources.source import Source


def taken(key: str) -> list[Source]:
    """The widget's files, after which it needs a new key. Streamlit would hold them until the visitor leaves."""
    held, context = st.session_state[key] or [], get_script_run_ctx()
    files = held if isinstance(held, list) else [held]
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        for file in files:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
    return [Source(file.name, file.getvalue()) for file in files]

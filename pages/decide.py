"""What is the right label?"""

import streamlit as st

from agreement.core.phrases import shorten
from agreement.ui import deciding, display, final_labels, item_address, item_filters, reviewers, sending
from agreement.ui.guard import current_view
from agreement.ui.session import session
from agreement.ui.text import plain

top = st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="medium", key="heading")
top.title("Decide", width="content", anchor=False)
view = current_view(needs_overlap=False)
queue = session().decision_queue(view.study.name)
# One container, with or without a warning, keeps the page below in place between runs.
with st.container():
    item_address.follow(queue)

with top:
    status = st.container(key="progress")
    deciding.ask_name(queue)
    items = deciding.chosen_items(view, queue)
progress = queue.progress(items)
question = f"**{plain(shorten(view.study.name, 40))}:** " if queue.batch.questions[1:] else ""
status.markdown(f"{question}{progress} {queue.outstanding(items)}")

project, connection = session().project, sending.connection()
titles = [item_filters.QUEUE, item_filters.REVIEWERS, item_filters.FINAL, *([sending.TAB] if connection else [])]
tab = display.open_tab(titles, item_filters.TAB_KEY)
item = queue.current(items, progress) if tab == item_filters.QUEUE else None
item_address.keep(queue, item.item if item else None)
deciding.add_style(fits_the_screen=item is not None)
if tab == item_filters.FINAL:
    final_labels.draw(view, queue)
elif tab == item_filters.REVIEWERS:
    reviewers.draw(queue, items)
elif tab == sending.TAB and project and connection:
    sending.draw(project, connection, session().calibration(queue))
else:
    deciding.draw(view, queue, item, progress)

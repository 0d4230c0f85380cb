"""Navigation. Each page checks for itself who is looking, because a direct URL can run it without this file."""

import streamlit as st

if __name__ == "__main__":  # Streamlit runs this file for each click
    from tongue.ui.shared.shell import PAGES

    st.navigation([st.Page(path, title=page.title) for path, page in PAGES.items()], position="hidden").run()
else:  # and `streamlit run` imports it once, for the server
    from tongue.ui.live.route import ROUTES
    from tongue.ui.server import MIDDLEWARE, started

    app = st.App(__file__, lifespan=started, routes=ROUTES, middleware=MIDDLEWARE)
